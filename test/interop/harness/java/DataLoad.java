import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * {@code DataLoad [-D KEY=VALUE]...} reads one JSON command a line, and answers each with "done ID
 * BYTES". It stays up between commands, so that a benchmark times a warm client.
 */
public final class DataLoad {
  private static final int PIECE_BYTES = 1024 * 1024;

  private static final class Command {
    int id;
    String name;
    String path;
    int count;
    long sizeBytes;
    int writers;
  }

  private final byte[] piece = new byte[PIECE_BYTES];
  private final FileSystem fs;

  private DataLoad(FileSystem fs) {
    this.fs = fs;
    new Random(1).nextBytes(piece);
  }

  public static void main(String[] args) throws Exception {
    DataLoad load = new DataLoad(FileSystem.get(new GenericOptionsParser(args).getConfiguration()));
    Gson json = new Gson();
    for (Scanner lines = new Scanner(System.in, UTF_8); lines.hasNextLine(); ) {
      Command command = json.fromJson(lines.nextLine(), Command.class);
      long bytes =
          switch (command.name) {
            case "write" -> load.writeFiles(command);
            case "read" -> load.read(new Path(command.path));
            default -> throw new IllegalArgumentException("Unknown command " + command.name);
          };
      System.out.println("done " + command.id + " " + bytes);
    }
  }

  private long writeFiles(Command command) throws Exception {
    var writes =
        IntStream.range(0, command.count)
            .mapToObj(index -> new Path(command.path, Integer.toString(index)))
            .<Callable<Long>>map(path -> () -> write(path, command.sizeBytes))
            .toList();
    ExecutorService writers = Executors.newFixedThreadPool(command.writers);
    long bytes = 0;
    for (Future<Long> written : writers.invokeAll(writes)) bytes += written.get();
    writers.shutdown();
    return bytes;
  }

  private long write(Path path, long sizeBytes) throws IOException {
    try (OutputStream out = fs.create(path)) {
      for (long left = sizeBytes; left > 0; left -= PIECE_BYTES) {
        out.write(piece, 0, (int) Math.min(left, PIECE_BYTES));
      }
    }
    return sizeBytes;
  }

  private long read(Path path) throws IOException {
    byte[] buffer = new byte[PIECE_BYTES];
    long bytes = 0;
    try (InputStream in = fs.open(path)) {
      for (int count; (count = in.read(buffer)) >= 0; ) bytes += count;
    }
    return bytes;
  }
}
