import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.Random;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSClient;

/** The writes of the differential test that take several calls. */
final class Writes {
  static final int BLOCK_BYTES = 1024;

  private static final int BUFFER_BYTES = 4096;
  private static final long RECOVERY_TIMEOUT_MS = 30_000;
  private static final long POLL_MS = 10;

  record NewFile(FsPermission mode, EnumSet<CreateFlag> flags, boolean parents, short replication) {
    static final NewFile PLAIN =
        new NewFile(FsPermission.getFileDefault(), EnumSet.of(CreateFlag.CREATE), true, (short) 2);

    OutputStream create(DFSClient client, String path) throws IOException {
      return client.create(
          path, mode, flags, parents, replication, BLOCK_BYTES, null, BUFFER_BYTES, null);
    }
  }

  static OutputStream append(DFSClient client, String path, boolean newBlock) throws IOException {
    EnumSet<CreateFlag> flags = EnumSet.of(CreateFlag.APPEND);
    if (newBlock) flags.add(CreateFlag.NEW_BLOCK);
    return client.append(path, BUFFER_BYTES, flags, null, null);
  }

  static void fill(OutputStream out, int length) throws IOException {
    out.write(noise(length));
    out.close();
  }

  static String flushAndKeep(Side side, OutputStream out, int length) throws IOException {
    out.write(noise(length));
    ((Syncable) out).hflush();
    side.writers.add(out);
    return "flushed";
  }

  static String closeOldest(Side side) throws IOException {
    if (side.writers.isEmpty()) return "nothing is open";
    side.writers.remove().close();
    return "closed";
  }

  /** Passes on whether a call closed the file at once. If not, waits for the block recovery. */
  static boolean settle(Side side, String path, boolean closed) throws Exception {
    long deadlineMs = System.currentTimeMillis() + RECOVERY_TIMEOUT_MS;
    while (!closed && !side.superuser().isFileClosed(path)) {
      if (System.currentTimeMillis() > deadlineMs) throw new IllegalStateException("Still open");
      Thread.sleep(POLL_MS);
    }
    return closed;
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
