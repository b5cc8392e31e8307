"""The common script (see hdfs-clients.test.ts) for hdfs-native, which finds the cluster by HADOOP_CONF_DIR."""

import json
import sys

from hdfs_native import AclEntry, Client

CUT = 1_100_003
root = sys.argv[1]
client = Client()

content = client.read("/given/content").read()
client.mkdirs(f"{root}/names", create_parent=True)
with client.create(f"{root}/draft") as writer:
    writer.write(content[:CUT])
with client.append(f"{root}/draft") as writer:
    writer.write(content[CUT:])
client.rename(f"{root}/draft", f"{root}/copy")
client.set_permission(f"{root}/copy", 0o600)

for entry in client.list_status("/given/names"):
    with client.create(entry.path.replace("/given", root, 1)) as writer:
        writer.write(client.read(entry.path).read())

client.create(f"{root}/doomed").close()
client.delete(f"{root}/doomed")
try:
    missing = not client.get_file_info(f"{root}/doomed")
except FileNotFoundError:
    missing = True

client.modify_acl_entries(root, [AclEntry("user", "access", "r-x", "alice")])
seen = {
    "middle": client.read(f"{root}/copy").read_range(CUT - 4, 8).hex(),
    "missing": missing,
    "files": client.get_content_summary(root).file_count,
    "aclUsers": [entry.name for entry in client.get_acl_status(root).entries if entry.name],
}
print(json.dumps(seen))
