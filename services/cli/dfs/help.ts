const RECURSIVE = '-R  include all that is below a directory';

/** What `-help` says of each command. */
export const SUMMARIES = {
  appendToFile: `Adds local files, or standard input if the source is "-", to the end of a file, which it makes if need be.
  -n  start a new block`,
  cat: `Prints files.
  -ignoreCrc  do not verify checksums`,
  checksum: `Prints each file's checksum, of the kind that dfs.checksum.combine.mode names.
  -v  print the block size too`,
  chgrp: `Changes the group.
  ${RECURSIVE}`,
  chmod: `Changes permissions. A mode is octal, as in 750 or 1777, or symbolic, as in u+rwX,go-w,+t.
  ${RECURSIVE}`,
  chown: `Changes the owner, the group, or both. Only the superuser may change an owner.
  ${RECURSIVE}`,
  concat: 'Moves the blocks of the sources to the end of the target. All must be in one directory.',
  copyFromLocal: 'Another name for -put.',
  copyToLocal: 'Another name for -get.',
  count: `Counts the directories, files and bytes under each path.
  -q  show name and space quotas too, and what is left of them
  -u  show only the quotas
  -t  with -q or -u, show the quotas of these storage types, or of all
  -x  leave out what only snapshots hold
  -s  show what only snapshots hold
  -e  show the erasure coding policy
  -h  print sizes such as 1.5 M
  -v  print a heading`,
  cp: `Copies files and directories, also between clusters.
  -f  overwrite existing files
  -p  keep times, owner and mode; or choose among (t)imes, (o)wner, (p)ermissions, (a)CLs and (x)attrs
  -d  write straight to the target, not to <dst>._COPYING_ first
  -t  how many files to copy at once`,
  createSnapshot: 'Takes a snapshot of a directory that allows them. The default name is made from the time.',
  deleteSnapshot: 'Deletes a snapshot, and frees what only it held.',
  df: `Shows the size of the file system, and how much of it is used and free.
  -h  print sizes such as 1.5 M`,
  du: `Shows the size of each entry of a directory, first as it is and then with all replicas.
  -s  show the directory's total instead
  -x  leave out what only snapshots hold
  -h  print sizes such as 1.5 M
  -v  print a heading`,
  expunge: `Deletes the trash checkpoints that are older than fs.trash.interval, and makes a new one.
  -immediate  delete all that is in the trash
  -fs         the file system whose trash is meant`,
  find: `Prints the paths, by default under /user/NAME, that pass every test.
  -name PATTERN   the name matches the glob
  -iname PATTERN  the same, in upper or lower case
  -print          print the path and a line break
  -print0         print the path and a zero byte
  -a, -and        may stand between two of these`,
  get: `Copies files and directories to this machine.
  -f          overwrite existing files
  -p          keep times, owner and mode
  -crc        write a checksum file beside each copy
  -ignoreCrc  do not verify checksums
  -t          how many files to copy at once`,
  getfacl: `Prints the access control list, with the rights that the mask leaves.
  ${RECURSIVE}`,
  getfattr: `Prints extended attributes.
  -n  print this one
  -d  print all
  -e  spell values as text, hex or base64
  ${RECURSIVE}`,
  getmerge: `Joins files, and those directly in a directory, into one local file.
  -nl               add a line break after each
  -skip-empty-file  but not after an empty one`,
  head: 'Prints the first 1024 bytes of a file.',
  help: 'Explains the given commands, or all of them.',
  ls: `Lists files and directories, by default those in /user/NAME.
  -C  print paths only
  -d  list a directory itself, not its entries
  -h  print sizes such as 1.5 M
  -q  print ? for each unprintable character
  -R  list subdirectories too
  -t  sort by time, newest first
  -S  sort by size, largest first
  -r  reverse the order
  -u  show and sort by the time of last access
  -e  show the erasure coding policy`,
  mkdir: `Makes directories.
  -p  make missing parents too, and accept an existing directory`,
  moveFromLocal: 'Like -put, and deletes each source once it has been copied.',
  moveToLocal: 'Always fails, as it does in Hadoop. Use -get and then -rm.',
  mv: 'Renames a file or directory, or moves several into a directory.',
  put: `Copies files and directories from this machine, or standard input if the source is "-".
  -f  overwrite existing files
  -p  keep times, owner and mode
  -l  keep one replica, which a DataNode may hold in memory at first
  -d  write straight to the target, not to <dst>._COPYING_ first
  -t  how many files to copy at once`,
  renameSnapshot: 'Gives a snapshot another name.',
  rm: `Deletes files, or moves them to the trash if the cluster has one.
  -f          accept a missing file
  -r, -R      delete directories with all that is in them
  -skipTrash  delete at once
  -safely     ask before deleting more than hadoop.shell.safely.delete.limit.num.files files`,
  rmdir: `Deletes empty directories.
  --ignore-fail-on-non-empty  pass over the others in silence`,
  setfacl: `Changes the access control list. Entries are spelt as in user:alice:rw-,default:group::r-x.
  -m     add or change these entries
  -x     remove these entries, given without their rights
  --set  replace all entries
  -k     remove the default entries
  -b     remove all but the mode
  -R     include all that is below a directory`,
  setfattr: `Sets or removes an extended attribute, such as user.origin.
  -n  set this one
  -v  to this value: text, "quoted text", 0x and hex, or 0s and base64
  -x  remove this one`,
  setrep: `Sets how many replicas a file has, or every file below a directory.
  -w  wait until they have that many
  -R  has no effect`,
  stat: `Prints facts about each path. The default format is %y.
  %n  name         %F  type          %b  size
  %u  owner        %g  group         %o  block size
  %a  octal mode   %A  rwx mode      %r  replication
  %y  time of last change, in UTC    %Y  the same in milliseconds
  %x  time of last access, in UTC    %X  the same in milliseconds`,
  tail: `Prints the last 1024 bytes of a file.
  -f  go on printing what is added
  -s  milliseconds between two looks, 5000 by default`,
  test: `Exits with 0 if the path passes the test, and otherwise with 1.
  -e  exists
  -d  is a directory
  -f  is a file
  -s  is not empty
  -z  is empty
  -r  may be read
  -w  may be written`,
  text: `Prints files as text. It unpacks gzip, .deflate, .bz2, .snappy, .lz4 and .zst, prints the keys and values
of a SequenceFile, and prints Avro as JSON.
  -ignoreCrc  do not verify checksums`,
  touch: `Sets the times of last access and change to now, and makes missing files.
  -a  only the time of access
  -m  only the time of change
  -t  to this local time, such as 20240229:235959
  -c  make no file`,
  touchz: 'Makes empty files. It refuses a file that has content.',
  truncate: `Cuts files down to a length in bytes.
  -w  wait until a block that was cut has been recovered`,
  usage: 'Prints the arguments of the given commands, or of all of them.',
};
