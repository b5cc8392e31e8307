"""The common script (see hdfs-clients.test.ts) for the `hdfs` package, over WebHDFS."""

import json
import os
import sys

from hdfs import InsecureClient

CUT = 1_100_003
root = sys.argv[1]
client = InsecureClient(os.environ["MINIDOOP_WEBHDFS"])


def read(path, **options):
    with client.read(path, **options) as reader:
        return reader.read()


content = read("/given/content")
client.makedirs(f"{root}/names")
client.write(f"{root}/draft", content[:CUT])
with client.write(f"{root}/draft", append=True) as writer:
    writer.write(content[CUT:])
client.rename(f"{root}/draft", f"{root}/copy")
client.set_permission(f"{root}/copy", "600")

for name in client.list("/given/names"):
    client.write(f"{root}/names/{name}", read(f"/given/names/{name}"))

client.write(f"{root}/doomed", b"")
client.delete(f"{root}/doomed")

seen = {
    "middle": read(f"{root}/copy", offset=CUT - 4, length=8).hex(),
    "missing": client.status(f"{root}/doomed", strict=False) is None,
    "files": client.content(root)["fileCount"],
    "checksum": client.checksum(f"{root}/copy")["bytes"][24:56],
}
print(json.dumps(seen))
