import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The jobs of examples/ for Spark. Each line of input names a job and its arguments. "done" follows its output. */
public class SparkJobs {
  private static final Pattern BLANKS = Pattern.compile("\\s+");
  private static final double DAMPING = 0.85;
  private static final int KEY_LENGTH = 10;

  public static void main(String[] unused) throws Exception {
    try (JavaSparkContext sc = new JavaSparkContext()) {
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
      System.out.println("done");
      for (String command; (command = commands.readLine()) != null; System.out.println("done")) {
        String[] args = command.split(" ");
        switch (args[0]) {
          case "word-count" -> wordCount(sc, args[1], args[2]);
          case "tera-sort" -> teraSort(sc, args[1], args[2]);
          case "skewed-join" -> join(sc, args[1], args[2]);
          case "page-rank" -> pageRank(sc, args[1], Integer.parseInt(args[2]), args[3]);
          case "empty-tasks" -> emptyTasks(sc, Integer.parseInt(args[1]));
          default -> throw new IllegalArgumentException("There is no job " + args[0]);
        }
      }
    }
  }

  static class CommonestFirst implements Comparator<Tuple2<String, Long>>, Serializable {
    @Override
    public int compare(Tuple2<String, Long> a, Tuple2<String, Long> b) {
      int byCount = Long.compare(b._2(), a._2());
      return byCount != 0 ? byCount : a._1().compareTo(b._1());
    }
  }

  static void wordCount(JavaSparkContext sc, String input, String output) {
    sc.textFile(input)
        .flatMap(line -> Arrays.asList(BLANKS.split(line)).iterator())
        .filter(word -> !word.isEmpty())
        .mapToPair(word -> new Tuple2<>(word, 1L))
        .reduceByKey(Long::sum)
        .mapToPair(counted -> new Tuple2<>(counted, true))
        .sortByKey(new CommonestFirst())
        .keys()
        .map(counted -> counted._1() + "\t" + counted._2())
        .saveAsTextFile(output);
  }

  static void teraSort(JavaSparkContext sc, String input, String output) {
    sc.textFile(input).keyBy(line -> line.substring(0, KEY_LENGTH)).sortByKey().values().saveAsTextFile(output);
  }

  static void join(JavaSparkContext sc, String orders, String customers) {
    JavaPairRDD<String, Long> amounts = sc.textFile(orders).mapToPair(SparkJobs::fieldsOf).mapValues(Long::valueOf);
    JavaPairRDD<String, String> countries = sc.textFile(customers).mapToPair(SparkJobs::fieldsOf);
    var sales = amounts.join(countries).mapToPair(sale -> sale._2().swap()).reduceByKey(Long::sum).collectAsMap();
    new TreeMap<>(sales).forEach((country, cents) -> System.out.println(country + "\t" + cents));
  }

  static Tuple2<String, String> fieldsOf(String line) {
    String[] fields = line.split(",");
    return new Tuple2<>(fields[0], fields[1]);
  }

  static void pageRank(JavaSparkContext sc, String input, int iterations, String output) {
    JavaPairRDD<String, Iterable<String>> links = sc.textFile(input)
        .map(String::trim)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .map(BLANKS::split)
        .mapToPair(pages -> new Tuple2<>(pages[0], pages[1]))
        .distinct()
        .groupByKey()
        .cache();
    JavaPairRDD<String, Double> ranks = links.mapValues(targets -> 1.0);
    for (int round = 0; round < iterations; round++) {
      ranks = links.join(ranks)
          .values()
          .flatMapToPair(page -> contributions(page._1(), page._2()).iterator())
          .reduceByKey(Double::sum)
          .mapValues(sum -> 1 - DAMPING + DAMPING * sum);
    }
    ranks.map(page -> page._1() + "\t" + page._2()).saveAsTextFile(output);
    // The next run needs the memory.
    links.unpersist();
  }

  static List<Tuple2<String, Double>> contributions(Iterable<String> targets, double rank) {
    int count = 0;
    for (String target : targets) count++;
    List<Tuple2<String, Double>> contributions = new ArrayList<>(count);
    for (String target : targets) contributions.add(new Tuple2<>(target, rank / count));
    return contributions;
  }

  static void emptyTasks(JavaSparkContext sc, int count) {
    System.out.println(sc.parallelize(Collections.nCopies(count, 0), count).count());
  }
}
