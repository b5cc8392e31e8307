import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.util.RwLockMode;
import org.apache.hadoop.ipc.GenericRefreshProtocol;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.RefreshRegistry;
import org.apache.hadoop.ipc.RefreshResponse;
import org.apache.hadoop.ipc.protocolPB.GenericRefreshProtocolClientSideTranslatorPB;
import org.apache.hadoop.ipc.protocolPB.GenericRefreshProtocolPB;

/**
 * Has Hadoop's NameNode count quota usage afresh, as it does when it starts. Its running counters
 * drift from that count: an append to a file without a storage policy adds DISK usage for good.
 */
final class Recount {
  private static final String NAME = "recount";

  private final GenericRefreshProtocol nameNode;

  Recount(URI url) throws IOException {
    Configuration conf = new Configuration();
    var protocol = GenericRefreshProtocolPB.class;
    var address = new InetSocketAddress(url.getHost(), url.getPort());
    RPC.setProtocolEngine(conf, protocol, ProtobufRpcEngine2.class);
    nameNode =
        new GenericRefreshProtocolClientSideTranslatorPB(
            RPC.getProxy(protocol, RPC.getProtocolVersion(protocol), address, conf));
  }

  void run() throws IOException {
    for (RefreshResponse response : nameNode.refresh(NAME, new String[0])) {
      if (response.getReturnCode() != 0) throw new IllegalStateException(response.getMessage());
    }
  }

  /** In the NameNode's JVM. */
  static void offer(FSNamesystem namesystem) {
    RefreshRegistry.defaultRegistry().register(NAME, (name, args) -> recount(namesystem));
  }

  private static RefreshResponse recount(FSNamesystem namesystem) {
    namesystem.writeLock(RwLockMode.GLOBAL);
    try {
      Method count = FSDirectory.class.getDeclaredMethod("updateCountForQuota", int.class);
      count.setAccessible(true);
      count.invoke(namesystem.getFSDirectory(), 1);
      return RefreshResponse.successResponse();
    } catch (ReflectiveOperationException error) {
      return new RefreshResponse(1, error + ", caused by " + error.getCause());
    } finally {
      namesystem.writeUnlock(RwLockMode.GLOBAL, NAME);
    }
  }
}
