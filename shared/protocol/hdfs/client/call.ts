import { type Method, method } from '../../protocol.ts';
import { message } from '../../schema.ts';

type Fields = Parameters<typeof message>[1];

/** A method whose messages are named `<name>RequestProto` and `<name>ResponseProto`, as nearly all are. */
export function call<Request extends Fields, Response extends Fields>(
  name: string,
  request: Request,
  response: Response,
): Method<ReturnType<typeof message<Request>>, ReturnType<typeof message<Response>>> {
  return method(
    message(`hadoop.hdfs.${name}RequestProto`, request),
    message(`hadoop.hdfs.${name}ResponseProto`, response),
  );
}
