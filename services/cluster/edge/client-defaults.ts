// What Hadoop's applications need in their settings, since we bring neither its jars nor its history server.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Hadoop expands these.

const INSTALLED_JARS = ['common', 'hdfs', 'yarn', 'mapreduce'].flatMap((component) => [
  `$HADOOP_HOME/share/hadoop/${component}/*`,
  `$HADOOP_HOME/share/hadoop/${component}/lib/*`,
]);

/** Containers run on the jars of the JVM that submits them, or, on another machine, on those installed there. */
const CLASSPATH = ['$HADOOP_CONF_DIR', '${java.class.path}', ...INSTALLED_JARS].join(',');

/** Hadoop's pauses of up to five seconds suit jobs that run for hours. */
const POLL_INTERVALS_MS = {
  'yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms': '100',
  'mapreduce.client.completion.pollinterval': '200',
  'mapreduce.client.progressmonitor.pollinterval': '200',
};

/** Without it, `hadoop jar` shows neither a job's progress nor why it failed. */
export const LOG4J_PROPERTIES = [
  'hadoop.root.logger=INFO,console',
  'log4j.rootLogger=${hadoop.root.logger}',
  'log4j.appender.console=org.apache.log4j.ConsoleAppender',
  'log4j.appender.console.target=System.err',
  'log4j.appender.console.layout=org.apache.log4j.PatternLayout',
  'log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n',
  'log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR',
  '',
].join('\n');

export function clientDefaults(settings: Readonly<Record<string, string>>): Record<string, string> {
  return {
    'yarn.application.classpath': CLASSPATH,
    'mapreduce.application.classpath': settings['yarn.application.classpath'] ?? CLASSPATH,
    'mapreduce.framework.name': 'yarn',
    // A client takes an empty address for "no history server", and asks the ResourceManager how the job ended.
    // An ApplicationMaster needs some host here, or it fails to unregister. Only containers have NM_HOST.
    'mapreduce.jobhistory.address': '${env.NM_HOST:-}',
    // The first user to submit a job would own Hadoop's /tmp/hadoop-yarn, and nobody else could write there.
    'yarn.app.mapreduce.am.staging-dir': '/tmp',
    // Hadoop's clients and ApplicationMasters would sleep 30 s after losing a ResourceManager that is back in one.
    'yarn.resourcemanager.connect.retry-interval.ms': '1000',
    ...POLL_INTERVALS_MS,
  };
}
