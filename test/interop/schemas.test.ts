// Our schemas are written by hand. Here each is held against the descriptors in Hadoop's own jars.
import { describe, expect, test } from 'vitest';
import { method, protocol } from '../../shared/protocol/protocol.ts';
import * as schema from '../../shared/protocol/schema.ts';
import { collectSchemas, differences, loadHadoopSchemas } from './harness/schemas.ts';

const hadoop = await loadHadoopSchemas();
const modules = import.meta.glob('../../shared/**/*.ts', { eager: true });
const ours = collectSchemas(Object.values(modules).flatMap((module) => Object.values(module)));

test('the search finds messages, enums and protocols', () => {
  expect(ours.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'hadoop.common.TokenProto',
      'hadoop.hdfs.ChecksumTypeProto',
      'hadoop.yarn.AllocateRequestProto',
      'org.apache.hadoop.hdfs.protocol.ClientProtocol',
    ]),
  );
});

for (const { name, definition } of ours) {
  test(`${name} matches Hadoop's`, () => {
    expect(differences(definition, hadoop)).toEqual([]);
  });
}

describe('the comparison notices', () => {
  const { message, enumeration, required, optional, defaulted, repeated, string, uint32, uint64, int64 } =
    schema;
  const block = (fields) =>
    message('hadoop.hdfs.BlockProto', {
      blockId: required(1, uint64),
      genStamp: required(2, uint64),
      ...fields,
    });
  const client = (methods) => protocol('org.apache.hadoop.hdfs.protocol.ClientProtocol', methods);
  const checksums = (values) => enumeration('hadoop.hdfs.ChecksumTypeProto', values);
  const fsyncRequest = message('hadoop.hdfs.FsyncRequestProto', {
    src: required(1, string),
    client: required(2, string),
    lastBlockLength: optional(3, schema.sint64),
  });

  test.each([
    ['an unknown message', message('hadoop.hdfs.BrickProto', {}), /no such message/],
    ['an unknown number', block({ size: optional(9, uint64) }), /no field 9/],
    ['a number used twice', block({ copy: required(2, uint64) }), /used twice/],
    ['a wrong type', block({ size: optional(3, int64) }), /type is int64/],
    ['a wrong label', block({ size: required(3, uint64) }), /label is required/],
    ['a wrong default', block({ size: defaulted(3, uint64, 1) }), /default is 1/],
    ['a default left out', fsyncRequest, /default is undefined/],
    ['swapped fields', block({ blockId: required(2, uint64), genStamp: required(1, uint64) }), /that name/],
    ['a required field left out', message('hadoop.hdfs.BlockProto', {}), /required field blockId/],
    [
      'wrong packing',
      message('hadoop.hdfs.PipelineAckProto', { flag: repeated(4, uint32) }),
      /packed is false/,
    ],
    ['a wrong enum value', checksums({ NULL: 0, CRC32: 1, CRC32C: 3 }), /no value 3/],
    ['swapped enum values', checksums({ CHECKSUM_NULL: 0, CHECKSUM_CRC32: 2, CHECKSUM_CRC32C: 1 }), /is 2/],
    ['an enum value left out', checksums({ NULL: 0, CRC32: 1 }), /CHECKSUM_CRC32C is left out/],
    ['an unknown method', client({ mkfile: method(fsyncRequest, fsyncRequest) }), /no method mkfile/],
    ['a wrong response', client({ fsync: method(fsyncRequest, fsyncRequest) }), /response is/],
  ])('%s', (_, definition, complaint) => {
    expect(differences(definition, hadoop)).toContainEqual(expect.stringMatching(complaint));
  });
});
