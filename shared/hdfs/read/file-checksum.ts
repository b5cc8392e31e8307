import { exceptionClass, IllegalArgumentException, IOException } from '../../protocol/exceptions.ts';
import { type BlockChecksum, ChecksumBlock } from '../../protocol/hdfs/transfer.ts';
import type { DatanodeInfo, LocatedBlock } from '../../protocol/hdfs/types.ts';
import { LONG_MAX } from '../../protocol/schema.ts';
import { digest } from '../../util/digest.ts';
import { asError } from '../../util/errors.ts';
import type { Session } from '../session.ts';
import { blockName, nodeName } from '../status.ts';
import { Channel, Op } from '../transfer/channel.ts';
import { CompositeCrc } from '../transfer/composite-crc.ts';
import type { ChecksumMode, ChecksumOptions, FileChecksum } from '../types.ts';

const PathIOException = exceptionClass('org.apache.hadoop.fs.PathIOException');

const SMALLEST_MD5_INPUT_BYTES = 32;

/** What a DataNode said of the first `lengthBytes` of a block. */
type Part = BlockChecksum & Readonly<{ lengthBytes: number }>;

/** Put together from the CRCs that DataNodes have stored, so the data itself stays where it is. */
export async function fileChecksum(
  session: Session,
  src: string,
  { lengthBytes = LONG_MAX, mode = session.settings.checksumMode }: ChecksumOptions,
): Promise<FileChecksum> {
  if (lengthBytes < 0) throw IllegalArgumentException(`Cannot checksum ${lengthBytes} bytes of ${src}`);
  const parts = lengthBytes > 0 ? await partsOf(session, src, lengthBytes, mode) : [];
  const [first] = parts;
  if (!first) return md5OfMd5s([], { crcType: 'CHECKSUM_CRC32', bytesPerCrc: 0, crcPerBlock: 0 });
  if (parts.some(({ crcType }) => crcType !== first.crcType || crcType === 'CHECKSUM_NULL')) {
    throw IOException(`${src} has no checksum, since its blocks do not have one type of CRC`);
  }
  return mode === 'COMPOSITE_CRC' ? compositeCrc(parts, first) : md5OfMd5s(parts, first);
}

async function partsOf(session: Session, src: string, end: number, mode: ChecksumMode): Promise<Part[]> {
  const { blocks, underConstruction } = await session.locate(src, 0, end);
  if (underConstruction) throw IOException(`Fail to get checksum, since file ${src} is under construction.`);
  const parts: Part[] = [];
  for (const located of blocks) {
    const numBytes = Math.min(located.block.numBytes, end - located.offset);
    const answer = await askAnyReplica(session, { ...located, block: { ...located.block, numBytes } }, mode);
    if (!answer) throw PathIOException(`\`${src}': Fail to get block MD5 for ${blockName(located.block)}`);
    parts.push({ ...answer, lengthBytes: numBytes });
  }
  return parts;
}

async function askAnyReplica(
  session: Session,
  located: LocatedBlock,
  mode: ChecksumMode,
): Promise<BlockChecksum | undefined> {
  for (const node of located.locations) {
    try {
      return await ask(session, node, located, mode);
    } catch (error) {
      const fields = { block: blockName(located.block), node: nodeName(node) };
      session.host.log.warn({ ...fields, reason: asError(error).message }, 'A DataNode gave no checksum');
    }
  }
  return undefined;
}

async function ask(
  { host, settings }: Session,
  node: DatanodeInfo,
  { block, blockToken: token }: LocatedBlock,
  mode: ChecksumMode,
): Promise<BlockChecksum> {
  const type = mode === 'COMPOSITE_CRC' ? mode : 'MD5CRC';
  const channel = await Channel.open(host, node, settings.socketTimeoutMs);
  try {
    channel.sendOp(Op.blockChecksum, ChecksumBlock, { header: { block, token }, options: { type } });
    const { blockChecksum } = await channel.receiveSuccess();
    if (blockChecksum && (blockChecksum.options?.type ?? 'MD5CRC') === type) return blockChecksum;
    throw new Error(`The answer has no ${type}`);
  } finally {
    channel.destroy();
  }
}

function compositeCrc(parts: readonly Part[], { crcType = 'CHECKSUM_CRC32' }: Part): FileChecksum {
  const crc = new CompositeCrc(crcType);
  for (const { checksum, lengthBytes } of parts) crc.add(checksum.readInt32BE(), lengthBytes);
  return { algorithm: `COMPOSITE-${crcType.replace('CHECKSUM_', '')}`, bytes: crc.toBytes() };
}

function md5OfMd5s(parts: readonly Part[], first: Omit<BlockChecksum, 'checksum' | 'options'>): FileChecksum {
  const { bytesPerCrc, crcType = 'CHECKSUM_CRC32' } = first;
  const misfit = parts.find((part) => part.bytesPerCrc !== bytesPerCrc);
  if (misfit) {
    throw IOException(
      `Byte-per-checksum not matched: bpc=${misfit.bytesPerCrc} but bytesPerCRC=${bytesPerCrc}`,
    );
  }
  // Hadoop hashes the whole of a buffer that grows by doubling, with its unused end.
  const digests = Buffer.concat(parts.map(({ checksum }) => checksum));
  const paddedBytes = 2 ** Math.ceil(Math.log2(Math.max(digests.length, SMALLEST_MD5_INPUT_BYTES)));
  const md5 = digest('md5', digests, Buffer.alloc(paddedBytes - digests.length));

  const crcPerBlock = parts.length > 1 ? first.crcPerBlock : 0;
  const header = Buffer.alloc(12);
  header.writeUInt32BE(bytesPerCrc);
  header.writeBigUInt64BE(BigInt(crcPerBlock), 4);
  return {
    algorithm: `MD5-of-${crcPerBlock}MD5-of-${bytesPerCrc}${crcType.replace('CHECKSUM_', '')}`,
    bytes: Buffer.concat([header, md5]),
  };
}
