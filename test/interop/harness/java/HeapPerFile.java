import static org.apache.hadoop.hdfs.server.protocol.ReceivedDeletedBlockInfo.BlockStatus.RECEIVED_BLOCK;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.EnumSet;
import org.apache.hadoop.crypto.CryptoProtocolVersion;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.protocol.DatanodeStorage;
import org.apache.hadoop.hdfs.server.protocol.NamenodeProtocols;
import org.apache.hadoop.hdfs.server.protocol.ReceivedDeletedBlockInfo;
import org.apache.hadoop.hdfs.server.protocol.StorageReceivedDeletedBlocks;
import org.apache.hadoop.io.EnumSetWritable;

/**
 * {@code HeapPerFile FILES} prints by how many bytes a NameNode's live heap grows with each file of one
 * block and three replicas. The replicas are reported, but never written.
 */
public final class HeapPerFile {
  private static final String CLIENT = "filler";
  private static final short REPLICATION = 3;

  public static void main(String[] args) throws Exception {
    int files = Integer.parseInt(args[0]);
    HdfsConfiguration conf = new HdfsConfiguration();
    try (MiniDFSCluster cluster = new MiniDFSCluster.Builder(conf).numDataNodes(REPLICATION).build()) {
      cluster.waitActive();
      addFile(cluster, "/first");
      long before = liveHeapBytes();
      for (int index = 0; index < files; index++) addFile(cluster, String.format("/files/part-%07d", index));
      System.out.println("bytes " + (liveHeapBytes() - before) / files);
    }
  }

  private static void addFile(MiniDFSCluster cluster, String path) throws IOException {
    NamenodeProtocols nameNode = cluster.getNameNodeRpc();
    EnumSetWritable<CreateFlag> flags = new EnumSetWritable<>(EnumSet.of(CreateFlag.CREATE));
    FsPermission mode = FsPermission.getFileDefault();
    CryptoProtocolVersion[] versions = CryptoProtocolVersion.supported();
    long id =
        nameNode.create(path, mode, CLIENT, flags, true, REPLICATION, 1 << 20, versions, null, null).getFileId();
    LocatedBlock located = nameNode.addBlock(path, CLIENT, null, null, id, null, null);
    ExtendedBlock block = located.getBlock();
    block.setNumBytes(100);
    reportReplicas(cluster.getNamesystem(), located);
    if (!nameNode.complete(path, CLIENT, block, id)) throw new IOException("Could not close " + path);
  }

  private static void reportReplicas(FSNamesystem namesystem, LocatedBlock located) throws IOException {
    ReceivedDeletedBlockInfo[] received = {
      new ReceivedDeletedBlockInfo(located.getBlock().getLocalBlock(), RECEIVED_BLOCK, null)
    };
    for (int index = 0; index < REPLICATION; index++) {
      DatanodeStorage storage = new DatanodeStorage(located.getStorageIDs()[index]);
      namesystem.processIncrementalBlockReport(
          located.getLocations()[index], new StorageReceivedDeletedBlocks(storage, received));
    }
  }

  private static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
