import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.UserGroupInformation;

/** One cluster of the differential test, with a client for each user. */
final class Side implements AutoCloseable {
  static final String SUPERUSER = System.getProperty("user.name");
  static final List<String> USERS = List.of(SUPERUSER, "alice", "bob", "carol");

  private static final Configuration CONF = new HdfsConfiguration();

  /** Files that a step has left open for a later one. */
  final Deque<OutputStream> writers = new ArrayDeque<>();

  private final Map<String, DFSClient> clients = new HashMap<>();

  /** {@code type} is "ok" and {@code detail} the result, or they are an exception's class and message. */
  record Outcome(String type, String detail) {
    boolean succeeded() {
      return type.equals("ok");
    }

    boolean agreesWith(Outcome other) {
      return succeeded() ? equals(other) : type.equals(other.type);
    }

    @Override
    public String toString() {
      return type + " " + detail;
    }
  }

  Side(URI url) throws Exception {
    PrivilegedExceptionAction<DFSClient> connect = () -> new DFSClient(url, CONF);
    for (String user : USERS) {
      clients.put(user, UserGroupInformation.createRemoteUser(user).doAs(connect));
    }
  }

  DFSClient superuser() {
    return clients.get(SUPERUSER);
  }

  Outcome perform(Operation operation) {
    try {
      Object result = operation.action().run(clients.get(operation.user()), this);
      return new Outcome("ok", String.valueOf(result));
    } catch (Exception error) {
      String type =
          error instanceof RemoteException remote ? remote.getClassName() : error.getClass().getName();
      return new Outcome(type, String.valueOf(error.getMessage()).lines().findFirst().orElse(""));
    }
  }

  @Override
  public void close() throws IOException {
    for (DFSClient client : clients.values()) {
      client.closeAllFilesBeingWritten(true);
      client.close();
    }
  }
}
