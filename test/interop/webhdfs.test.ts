// The same requests go to Apache Hadoop's WebHDFS and to ours, and must get the same answers.
import { userInfo } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../services/cluster/index.ts';
import { webHdfsAt } from '../support/webhdfs.ts';
import { startMiniCluster } from './harness/index.ts';

const SETTINGS = {
  'dfs.replication': '1',
  'dfs.ls.limit': '3',
  'hadoop.proxyuser.hue.hosts': '*',
  'hadoop.proxyuser.hue.users': 'alice',
};

/** A line is a method, a target, and perhaps a body. The superuser sends those that name no user. */
const SCRIPT = `
PUT /w?op=MKDIRS&permission=1777
PUT /w/d/e?op=MKDIRS
PUT /w/p%2Bq?op=CREATE one
PUT /w/50%25?op=CREATE&permission=600&blocksize=1048576&replication=2 two
PUT /w/%2541?op=CREATE
PUT /w/k%3Dv?op=CREATE three
PUT /w/%C3%A9?op=CREATE&user.name=alice four
PUT /w/m%3An?op=CREATE
PUT /w/m%3An?op=MKDIRS
PUT /w/none/f?op=CREATE&createparent=false
PUT /w/k%3Dv?op=CREATE&overwrite=True 0123456789
POST /w/k%3Dv?op=APPEND abc
POST /w/none?op=APPEND abc
GET /w/k%3Dv?op=OPEN
GET /w/k%3Dv?op=OPEN&offset=8&length=3
GET /w/k%3Dv?op=OPEN&offset=13
GET /w/k%3Dv?op=OPEN&offset=-1
GET /w/%2541?op=OPEN
GET /w/%2541?op=OPEN&offset=1
GET /w/d?op=OPEN
GET /w/k%3Dv?op=GETFILECHECKSUM
GET /w/%2541?op=GETFILECHECKSUM
GET /w/k%3Dv?op=GETFILEBLOCKLOCATIONS
GET /w?op=LISTSTATUS
GET /w/p+q?op=LISTSTATUS
GET /w?op=LISTSTATUS_BATCH&startafter=50%25
GET /w/?op=getfilestatus
GET /w/d?op=GETFILELINKSTATUS
GET /none?op=GETFILESTATUS
GET /none?op=LISTSTATUS
GET /none?op=OPEN
GET /?op=FROB
GET /?nothing=1
GET /?op=GETHOMEDIRECTORY&user.name=a%20b
PUT /w/d?op=MKDIRS&permission=2000
DELETE /w/d?op=DELETE&recursive=maybe
DELETE /none?op=DELETE
PUT /w/d/e?op=RENAME&destination=/w/d/f
PUT /w/d/e?op=RENAME&destination=/w/d/f
PUT /w/d/f?op=RENAME&destination=/w/d/g&renameoptions=OVERWRITE
PUT /w/d/g?op=RENAME&destination=h
PUT /w/d/g?op=RENAME
PUT /w/d/g?op=SETOWNER&owner=alice&group=staff
PUT /w/d/g?op=SETOWNER
PUT /w/d/g?op=SETPERMISSION&permission=750
PUT /w/d/g?op=SETTIMES&modificationtime=1000&accesstime=2000
PUT /w/d/g?op=SETREPLICATION&replication=2
PUT /w/50%25?op=SETREPLICATION
GET /w/d/g?op=GETFILESTATUS
POST /w/k%3Dv?op=CONCAT&sources=/w/p%2Bq
POST /w/k%3Dv?op=TRUNCATE&newlength=13
POST /w/k%3Dv?op=TRUNCATE
GET /w/k%3Dv?op=OPEN
PUT /w/d?op=MODIFYACLENTRIES&aclspec=user:bob:r--,default:user:bob:rwx
PUT /w/d/inherits?op=CREATE&permission=644&unmaskedpermission=666
GET /w/d/inherits?op=GETACLSTATUS
GET /w/d?op=GETFILESTATUS
PUT /w/d?op=REMOVEACLENTRIES&aclspec=user:bob:
PUT /w/d?op=REMOVEDEFAULTACL
GET /w/d?op=GETACLSTATUS
PUT /w/d?op=SETACL&aclspec=user::rwx,group::r-x,other::r-x,group:staff:rwx
PUT /w/d?op=REMOVEACL
GET /w?op=GETACLSTATUS
GET /w/d?op=CHECKACCESS&fsaction=r-x&user.name=bob
GET /w/d?op=CHECKACCESS&fsaction=rwx&user.name=bob
GET /w/d?op=CHECKACCESS&fsaction=all
PUT /w/d?op=SETXATTR&xattr.name=user.a&xattr.value=0x6869&flag=CREATE
PUT /w/d?op=SETXATTR&xattr.name=user.b&flag=CREATE,REPLACE
PUT /w/d?op=SETXATTR&xattr.name=user.a&xattr.value=1&flag=CREATE
PUT /w/d?op=SETXATTR&xattr.name=user.a&xattr.value=0xZZ&flag=REPLACE
GET /w/d?op=GETXATTRS&encoding=text
GET /w/d?op=GETXATTRS&encoding=base64&xattr.name=user.a
GET /w/d?op=GETXATTRS
PUT /w/d?op=REMOVEXATTR&xattr.name=user.b
GET /w/d?op=LISTXATTRS
PUT /w/d?op=SETQUOTA&namespacequota=50
PUT /w/d?op=SETQUOTABYSTORAGETYPE&storagetype=SSD&storagespacequota=1000
GET /w/d?op=GETQUOTAUSAGE
GET /w?op=GETCONTENTSUMMARY
GET /?op=GETALLSTORAGEPOLICY
PUT /w/d?op=SETSTORAGEPOLICY&storagepolicy=COLD
GET /w/d?op=GETSTORAGEPOLICY
POST /w/d?op=UNSETSTORAGEPOLICY
GET /?op=GETSNAPSHOTTABLEDIRECTORYLIST
PUT /w/d?op=ALLOWSNAPSHOT
GET /w/d?op=GETSNAPSHOTLIST
PUT /w/d?op=CREATESNAPSHOT&snapshotname=s
PUT /w/d?op=RENAMESNAPSHOT&oldsnapshotname=s&snapshotname=t
PUT /w/d/g?op=RENAME&destination=/w/d/h
PUT /w/d/new?op=MKDIRS
GET /w/d?op=GETSNAPSHOTDIFF&oldsnapshotname=t&snapshotname=
GET /w/d?op=GETSNAPSHOTDIFFLISTING&oldsnapshotname=t&snapshotname=
GET /w/d/.snapshot/t?op=LISTSTATUS
GET /w/d?op=GETSNAPSHOTLIST
GET /?op=GETSNAPSHOTTABLEDIRECTORYLIST
DELETE /w/d?op=DELETESNAPSHOT&snapshotname=t
PUT /w/d?op=DISALLOWSNAPSHOT
GET /w?op=GETTRASHROOT&user.name=alice
GET /?op=GETTRASHROOTS
GET /?op=GETHOMEDIRECTORY&user.name=hue&doas=alice
GET /?op=GETHOMEDIRECTORY&user.name=hue&doas=bob
GET /?op=GETSERVERDEFAULTS
GET /?op=GETDELEGATIONTOKEN
GET /w?op=GETECPOLICY
DELETE /w?op=DELETE&recursive=true`;

/** Times, inode ids and addresses differ between any two clusters. */
function withoutAccidents(key, value) {
  if (/^(access|modification)Time$/.test(key)) return value > 10_000 ? 'now' : value;
  if (/^(fileId|dirId|hosts|names|topologyPaths)$/.test(key)) return typeof value;
  // Apache adds a stack trace to some messages.
  return key === 'message' ? value.split('\n')[0] : value;
}

async function answersOf(address) {
  const answers = [];
  for (const line of SCRIPT.trim().split('\n')) {
    const [method, target, body] = line.split(' ');
    const { ask } = webHdfsAt(address, target.includes('user.name=') ? undefined : userInfo().username);
    const { status, json, bytes } = await ask(`${method} ${target}`, body);
    answers.push({
      line,
      status,
      body: json === undefined ? `${bytes}` : JSON.parse(`${bytes}`, withoutAccidents),
    });
  }
  return answers;
}

test('answers as Hadoop’s WebHDFS does', async () => {
  const ours = await startCluster({ nodes: 1, set: SETTINGS });
  onTestFinished(() => ours.stop());
  const hadoop = await startMiniCluster({ dataNodes: 1, set: SETTINGS });
  onTestFinished(() => hadoop.stop());

  const expected = await answersOf(`http://${hadoop.settings['dfs.namenode.http-address']}`);
  for (const [index, answer] of (await answersOf(ours.webhdfs)).entries()) {
    expect.soft(answer, answer.line).toEqual(expected[index]);
  }
});
