"""The common script (see hdfs-clients.test.ts) for fsspec's WebHDFS."""

import getpass
import json
import os
import sys
from urllib.parse import urlsplit

from fsspec.implementations.webhdfs import WebHDFS

CUT = 1_100_003
root = sys.argv[1]
address = urlsplit(os.environ["MINIDOOP_WEBHDFS"])
fs = WebHDFS(address.hostname, address.port, user=getpass.getuser())


def write(path, data):
    # Each block is an APPEND to one address. Mode "ab" fails inside fsspec, before it sends any data.
    with fs.open(path, "wb", block_size=300_000) as writer:
        for start in range(0, len(data), 100_000):
            writer.write(data[start : start + 100_000])


content = fs.cat_file("/given/content")
fs.makedirs(f"{root}/names")
write(f"{root}/draft", content)
fs.mv(f"{root}/draft", f"{root}/copy")
fs.chmod(f"{root}/copy", "600")

for path in fs.ls("/given/names", detail=False):
    write(path.replace("/given", root, 1), fs.cat_file(path))

fs.touch(f"{root}/doomed")
fs.rm(f"{root}/doomed")

seen = {
    "middle": fs.cat_file(f"{root}/copy", CUT - 4, CUT + 4).hex(),
    "missing": not fs.exists(f"{root}/doomed"),
    "files": fs.content_summary(root)["fileCount"],
    "checksum": fs.ukey(f"{root}/copy")["bytes"][24:56],
}
print(json.dumps(seen))
