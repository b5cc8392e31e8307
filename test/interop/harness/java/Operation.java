import java.util.List;
import org.apache.hadoop.hdfs.DFSClient;

/** One step of the differential test. It must do the same each time that it is performed. */
record Operation(String user, String kind, List<?> arguments, boolean changes, Query action) {
  interface Query {
    /** Results are compared as text. */
    Object run(DFSClient client, Side side) throws Exception;
  }

  interface Command {
    void run(DFSClient client) throws Exception;

    default Query asQuery() {
      return (client, side) -> {
        run(client);
        return "done";
      };
    }
  }

  @Override
  public String toString() {
    return user + ": " + kind + " " + arguments;
  }
}
