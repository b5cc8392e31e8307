// Our driver, ApplicationMaster and executors, on Apache's HDFS and YARN.
import { userInfo } from 'node:os';
import { createContext } from 'minidoop/engine';
import { expect, onTestFinished, test } from 'vitest';
import { Configuration } from '../../shared/config/configuration.ts';
import { createRealHost } from '../../shared/host/real/index.ts';
import { parseApplicationId, YarnClient } from '../../shared/yarn/index.ts';
import { countWords, sampleText } from '../support/words.ts';
import { startMiniCluster } from './harness/index.ts';

test('a word count runs unchanged on Apache Hadoop', async () => {
  const peer = await startMiniCluster({ dataNodes: 1, nodeManagers: 2 });
  onTestFinished(() => peer.stop());
  const text = sampleText(2000);
  await peer.writeFile('/text', text);

  const sc = await createContext({ cluster: peer });
  await sc
    .textFile('/text', 5)
    .flatMap((line) => line.split(' '))
    .map((word) => [word, 1] as const)
    .reduceByKey((a, b) => a + b)
    .sortBy(([word]) => word)
    .saveAsTextFile('/counts');
  expect(await sc.textFile('/counts').collect()).toEqual([...countWords(text)].map(String).sort());
  await sc.stop();

  const yarn = new YarnClient(createRealHost(), {
    config: new Configuration(peer.settings),
    user: userInfo().username,
  });
  onTestFinished(() => yarn.close());
  const report = await yarn.report(parseApplicationId(sc.applicationId));
  expect(report).toMatchObject({ state: 'FINISHED', finalStatus: 'APP_SUCCEEDED' });
});
