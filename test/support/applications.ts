import type { YarnClient } from '../../shared/yarn/index.ts';
import { formatApplicationId } from '../../shared/yarn/index.ts';

/** Submits an application that is only its master's command. One that never registers fails when it exits. */
export async function submitCommand(
  yarn: YarnClient,
  command: string,
  { maxAttempts = 1, memoryMb = 1024 } = {},
) {
  const { applicationId: id } = await yarn.newApplication();
  const master = { command, resource: { memoryMb, vcores: 1 } };
  await yarn.submit({ applicationId: id, name: 'test', maxAttempts, master });
  const name = formatApplicationId(id);
  const masterOf = (attempt = 1) => `${name.replace('application', 'container')}_0${attempt}_000001`;
  return { id, name, masterOf };
}
