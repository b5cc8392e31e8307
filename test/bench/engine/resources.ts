// What both engines get.
import { CLIENT_SETTINGS } from '../data-clients.ts';

/** Each has one core. */
export const EXECUTORS = 2;
export const EXECUTOR_MEMORY_GIB = 2;

/** Output has one replica, as in TeraSort's rules, so that the engines are measured and not HDFS. */
export const JOB_SETTINGS = Object.fromEntries(
  Object.entries({ ...CLIENT_SETTINGS, 'dfs.replication': '1' }).map(([key, value]) => [
    `spark.hadoop.${key}`,
    value,
  ]),
);

export const SUBMIT = [
  ...['submit', '--num-executors', `${EXECUTORS}`, '--executor-memory', `${EXECUTOR_MEMORY_GIB}g`],
  ...Object.entries(JOB_SETTINGS).flatMap((entry) => ['--conf', entry.join('=')]),
];
