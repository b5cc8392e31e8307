// The expected bytes and texts were made by Apache Hadoop 3.5.0.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeCredentials, emptyCredentials, encodeCredentials } from '../../../shared/yarn/credentials.ts';
import * as ids from '../../../shared/yarn/ids.ts';
import { encodeVint, WritableReader } from '../../../shared/yarn/writable.ts';

const bytes = (hex) => Buffer.from(hex, 'hex');

describe('vints', () => {
  test.each([
    [0, '00'],
    [127, '7f'],
    [128, '8f80'],
    [200, '8fc8'],
    [256, '8e0100'],
    [65536, '8d010000'],
    [-1, 'ff'],
    [-112, '90'],
    [-113, '8770'],
    [-256, '87ff'],
    [-257, '860100'],
    [4294967296, '8b0100000000'],
    [9007199254740991, '891fffffffffffff'],
    [-9007199254740991, '811ffffffffffffe'],
  ])('%i is %s', (value, hex) => {
    expect(encodeVint(value).toString('hex')).toBe(hex);
    expect(new WritableReader(bytes(hex)).vint()).toBe(value);
  });

  test('any number reads back', async () => {
    const readsBack = (value) => new WritableReader(encodeVint(value)).vint() === value;
    await fc.assert(fc.property(fc.maxSafeInteger(), readsBack), { seed: 1 });
  });
});

describe('credentials', () => {
  const token = { identifier: bytes('0102'), password: bytes('03'), kind: 'kind', service: 'hôst:1' };
  const credentials = { tokens: new Map([['alias', token]]), secrets: new Map([['key', bytes('0405')]]) };

  test.each([
    ['writable', '48445453000105616c6961730201020103046b696e640768c3b473743a3101036b6579020405'],
    [
      'protobuf',
      '48445453012c0a1f0a05616c69617312160a0201021201031a046b696e64220768c3b473743a3112090a036b65791a020405',
    ],
  ])('in the %s format, whole and cut short', (format, hex) => {
    expect(encodeCredentials(credentials, format).toString('hex')).toBe(hex);
    expect(decodeCredentials(bytes(hex))).toEqual(credentials);
    for (let length = 1; length < hex.length / 2; length++) {
      expect(() => decodeCredentials(bytes(hex).subarray(0, length))).toThrow(/token storage/);
    }
  });

  test('may be absent or empty, but not of a newer version', () => {
    expect(decodeCredentials(undefined)).toEqual(emptyCredentials());
    expect(encodeCredentials(emptyCredentials()).toString('hex')).toBe('48445453000000');
    expect(() => decodeCredentials(bytes('48445453020000'))).toThrow(/Unknown version 2/);
  });
});

describe('ids', () => {
  test.each([
    [
      1,
      1,
      5,
      'application_1410901177871_0001',
      'appattempt_1410901177871_0001_000001',
      'container_1410901177871_0001_01_000005',
    ],
    [
      12345,
      123,
      1234567,
      'application_1410901177871_12345',
      'appattempt_1410901177871_12345_000123',
      'container_1410901177871_12345_123_1234567',
    ],
    [
      1,
      1,
      18691697672197,
      'application_1410901177871_0001',
      'appattempt_1410901177871_0001_000001',
      'container_e17_1410901177871_0001_01_000005',
    ],
    [
      1,
      1,
      1099511627777,
      'application_1410901177871_0001',
      'appattempt_1410901177871_0001_000001',
      'container_e01_1410901177871_0001_01_000001',
    ],
  ])('of application %i, attempt %i, container %i', (id, attemptId, number, ...texts) => {
    const applicationId = { clusterTimestamp: 1410901177871, id };
    const appAttemptId = { applicationId, attemptId };
    const containerId = { appAttemptId, id: number };
    expect([
      ids.formatApplicationId(applicationId),
      ids.formatAttemptId(appAttemptId),
      ids.formatContainerId(containerId),
    ]).toEqual(texts);
    expect([
      ids.parseApplicationId(texts[0]),
      ids.parseAttemptId(texts[1]),
      ids.parseContainerId(texts[2]),
    ]).toEqual([applicationId, appAttemptId, containerId]);
  });

  test.each(['', 'application_1', 'application_1_x', 'job_1_0001', 'application_99999999999999999999_1'])(
    '"%s" names no application',
    (text) => expect(() => ids.parseApplicationId(text)).toThrow(`Invalid ApplicationId: ${text}`),
  );
});
