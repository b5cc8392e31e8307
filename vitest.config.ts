import { defineConfig } from 'vitest/config';

const project = (name: string, testTimeout: number) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    // Vitest would leave one core idle, and tests spend much of their time waiting for processes.
    maxWorkers: '100%',
    projects: [project('unit', 30_000), project('system', 120_000), project('interop', 600_000)],
  },
});
