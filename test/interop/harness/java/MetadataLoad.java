import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * Reads one batch a line, {@code ID creates|stats FOLDER FILES COUNT THREADS}, and answers each with
 * "done ID". A batch makes COUNT operations, going round the files FOLDER/0 to FOLDER/FILES-1.
 */
public final class MetadataLoad {
  private interface Operation {
    void run(Path path) throws IOException;
  }

  public static void main(String[] args) throws Exception {
    FileSystem fs = FileSystem.get(new HdfsConfiguration());
    ExecutorService pool = Executors.newCachedThreadPool();
    for (Scanner words = new Scanner(System.in, UTF_8); words.hasNext(); ) {
      String id = words.next();
      Operation operation =
          words.next().equals("creates") ? path -> fs.create(path).close() : fs::getFileStatus;
      String folder = words.next();
      int files = words.nextInt();
      int count = words.nextInt();
      int threads = words.nextInt();

      AtomicInteger next = new AtomicInteger();
      Callable<Void> worker =
          () -> {
            for (int index; (index = next.getAndIncrement()) < count; ) {
              operation.run(new Path(folder + "/" + index % files));
            }
            return null;
          };
      List<Future<Void>> workers = new ArrayList<>();
      while (workers.size() < threads) workers.add(pool.submit(worker));
      for (Future<Void> running : workers) running.get();
      System.out.println("done " + id);
    }
    pool.shutdown();
  }
}
