// Protobuf (proto2) schemas written as TypeScript values, so that one definition gives the codec, the
// static types, and a description that the interop tests compare with Hadoop's own descriptors.
import protobuf, { type Reader, type Writer } from 'protobufjs/minimal.js';
import {
  compileReader,
  compileWriter,
  type Field,
  type FieldsReader,
  type FieldsWriter,
  type Label,
  type NamedField,
} from './codec.ts';
import { type ValueType, WireType } from './scalars.ts';

export * from './scalars.ts';
export type { Field };

export function required<Out, In>(number: number, type: ValueType<Out, In>): Field<'required', Out, In> {
  return { label: 'required', number, type };
}

export function optional<Out, In>(number: number, type: ValueType<Out, In>): Field<'optional', Out, In> {
  return { label: 'optional', number, type };
}

/** An optional field that reads as `defaultValue` when it is absent. */
export function defaulted<Out, In>(
  number: number,
  type: ValueType<Out, In>,
  defaultValue: NoInfer<Out>,
): Field<'defaulted', Out, In> {
  return { label: 'defaulted', number, type, defaultValue };
}

export function repeated<Out, In>(number: number, type: ValueType<Out, In>): Field<'repeated', Out, In> {
  return { label: 'repeated', number, type };
}

export function packed<Out, In>(number: number, type: ValueType<Out, In>): Field<'repeated', Out, In> {
  return { label: 'repeated', number, type, packed: true };
}

type Fields = Readonly<Record<string, Field>>;
type Labelled<F extends Fields, L extends Label> = {
  [K in keyof F]: F[K]['label'] extends L ? K : never;
}[keyof F];
type Flatten<T> = { readonly [K in keyof T]: T[K] } & {};

type DecodedFields<F extends Fields> = Flatten<
  { [K in Labelled<F, 'required' | 'defaulted'>]: Decoded<F[K]['type']> } & {
    [K in Labelled<F, 'optional'>]?: Decoded<F[K]['type']>;
  } & { [K in Labelled<F, 'repeated'>]: Decoded<F[K]['type']>[] }
>;

type EncodableFields<F extends Fields> = Flatten<
  { [K in Labelled<F, 'required'>]: Encodable<F[K]['type']> } & {
    [K in Labelled<F, 'optional' | 'defaulted'>]?: Encodable<F[K]['type']>;
  } & { [K in Labelled<F, 'repeated'>]?: readonly Encodable<F[K]['type']>[] }
>;

/** What reading gives: defaults are filled in, and absent lists are empty. */
export type Decoded<T> = T extends { read(reader: Reader): infer Out } ? Out : never;
/** What writing takes: only required fields must be present. Every `Decoded` value is one. */
export type Encodable<T> = T extends { write(writer: Writer, value: infer In): void } ? In : never;

export class Message<Out = unknown, In = never> implements ValueType<Out, In> {
  readonly wireType = WireType.delimited;
  readonly fields: readonly NamedField[];
  // Compiled on first use: a short command needs few of the messages that it loads.
  #reader: FieldsReader<Out> | undefined;
  #writer: FieldsWriter<unknown> | undefined;

  constructor(
    readonly typeName: string,
    fields: Fields,
  ) {
    this.fields = Object.entries(fields).map(([name, { label, number, type, defaultValue, packed }]) => {
      return { name, label, number, type, defaultValue, packed };
    });
  }

  encode(value: In): Buffer {
    const writer = newWriter();
    this.#writeFields(writer, value);
    return finish(writer);
  }

  /** With its length in front, as a varint. */
  encodeDelimited(value: In): Buffer {
    const writer = newWriter();
    this.write(writer, value);
    return finish(writer);
  }

  decode(bytes: Buffer): Out {
    return this.#readFields(newReader(bytes), bytes.length);
  }

  /** Reads a delimited message. */
  read(reader: Reader): Out {
    const length = reader.uint32();
    return this.#readFields(reader, reader.pos + length);
  }

  /** Writes a delimited message. */
  write(writer: Writer, value: In): void {
    this.#writeFields(writer.fork(), value);
    writer.ldelim();
  }

  #writeFields(writer: Writer, message: In): void {
    this.#writer ??= compileWriter(this);
    this.#writer(writer, message);
  }

  #readFields(reader: Reader, end: number): Out {
    this.#reader ??= compileReader(this);
    return this.#reader(reader, end);
  }
}

/** `typeName` is Hadoop's full name for the message, or starts with `minidoop.` for one of our own. */
export function message<F extends Fields>(
  typeName: string,
  fields: F,
): Message<DecodedFields<F>, EncodableFields<F>> {
  return new Message(typeName, fields);
}

/** For a message that contains itself. Its types must then be written out. */
export function recursive<Out, In>(typeName: string, get: () => Message<Out, In>): ValueType<Out, In> {
  return {
    typeName,
    wireType: WireType.delimited,
    read: (reader) => get().read(reader),
    write: (writer, value) => get().write(writer, value),
  };
}

export interface Enumeration<Name extends string> extends ValueType<Name> {
  readonly values: Readonly<Record<Name, number>>;
}

/** Values are their names in TypeScript. List them all: reading an unlisted one is an error. */
export function enumeration<Name extends string>(
  typeName: string,
  values: Record<Name, number>,
): Enumeration<Name> {
  const names = new Map(Object.entries<number>(values).map(([name, number]) => [number, name as Name]));
  return {
    typeName,
    values,
    wireType: WireType.varint,
    write: (writer, name) => writer.int32(values[name]),
    read(reader) {
      const number = reader.int32();
      const name = names.get(number);
      if (name === undefined) throw new Error(`${typeName} has no value ${number}`);
      return name;
    },
  };
}

export function newReader(bytes: Buffer): Reader {
  return new protobuf.BufferReader(bytes);
}

export function newWriter(): Writer {
  return new protobuf.BufferWriter();
}

/** A view of the writer's own bytes, so the writer must not be used again. */
export function finish(writer: Writer): Buffer {
  const isShared = true;
  return writer.finish(isShared) as Buffer;
}
