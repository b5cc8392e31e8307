/**
 * Commands on which `dfs` and FsShell must agree, in order. Words are split at spaces, `␣` is a space within
 * a word, and what follows `<` is standard input. $L is a local folder, and $URL the cluster.
 */
export const SCRIPT = `
-ls
-mkdir a
-mkdir -p . a/b /t/d/e /t/empty
-mkdir /t /t/x/y /t/new
-mkdir -p /t
-mkdir
-mkdir -x /t
-mkdir /t/m:n
-put $L/small /t/one
-put $L/small /t/one
-put -f $L/large /t/one
-put -d $L/small /t/d
-put $L/small $L/empty $L/missing /t/d/e
-put $L/small $L/empty /t/one
-put $L/small $L/empty /t/nowhere
-put $L/small /t/no␣where/file
-put $L/small /t/nowhere/
-put $L/small /t/*
-put $L/small /t/z*
-put $L/missing /t/file
-put $L/small
-put $L/tree /t
-put $L/tree /t
-put -f -t 3 $L/tree /t
-put -t x $L/tree /t
-put $L/tree /t/renamed
-put $L/small $L/tree/small /t/empty
-put -p $L/tree/sub /t/kept
-put -l $L/small /t/lazy
-D dfs.replication=2 -put $L/small /t/two
-D fs.permissions.umask-mode=077 -put $L/small /t/private
-put - /t/a␣b <from standard input
-put - /t/a␣b <again
-put - /t/é <accent
-put - /t/a! <mark
-put - /t/50%+#&'" <signs
-put - /t/star* <star
-put - /t/star\\* <star
-put - /t/tab\there <tab
-put - /t/d <dash
-mkdir /t/one /t/one/below
-mkdir -p /t/one/below
-ls
-ls . a ../../t/d
-ls /t
-ls /t/d/ /t/new /t/missing /t/one
-ls -R /t
-ls -R -r /t
-ls -d / /t /t/one
-ls -C /t
-ls -C -R /t/d
-ls -h /t
-ls -q /t
-ls -r /t
-ls -S /t
-ls -S -r /t
-ls -C -t /t/kept
-ls -C -t -r /t/kept
-ls -e /t/d
-ls $URL/t/d hdfs:///t/d
-fs $URL -ls -- /t/d
-ls file://$L/tree
-ls -d /t/* /t/?/* /t/[d-k]* /t/[^a-s]* /t/[!a-s]* /t/{one,two,three} /t/{d/e,tree/{sub,small}}
-ls -d /t/star\\* /t/one/* /t/z* /t/{x,y} /t/**/small
-ls /t/[a
-ls /t/{a
-ls /t/[z-a]
-ls -lR /t
-ls s4://bucket/a
ls /t
-frobnicate
-usage ls mv
-usage frobnicate
-cat /t/a␣b /t/é /t/d /t/missing /t/d/-
-cat -ignoreCrc /t/d/e/* /t/z*
-cat file://$L/small
-get /t/one $L/out
-get /t/one $L/out
-get -f /t/two $L/out/one
-get /t/one /t/two $L/out/one
-get /t/one /t/two $L/out/missing
-get /t/one $L/out/missing/file
-get /t/missing /t/z* $L/out
-get /t/tree /t/d/e $L/out
-get -crc /t/one $L/out/checked
-get -p /t/kept $L/out
-ls -R file://$L/out/kept/old
-mv /t/two /t/three
-mv /t/three /t/one
-mv /t/three /t/lazy /t/new
-mv /t/one /t/private /t/nowhere
-mv /t/one /t/nowhere/file
-mv /t/missing /t/new
-mv /t/d /t/d/e
-mv /t/d /t
-mv /t/d/small /t/d/e
-mv /t/one file://$L/moved
-mv /t/one
-mv /t/renamed/* a/b
-rm /t/d /t/missing /t/z* /t/private
-rm -f /t/missing /t/z*
-rm -r /t/renamed a/b/sub
-rm -R -skipTrash $URL/t/empty
-rm -r /
-D hadoop.shell.safely.delete.limit.num.files=1 -rm -r -safely /t/d <n
-D hadoop.shell.safely.delete.limit.num.files=1 -rm -r -safely /t/d <yes
-D fs.trash.interval=10 -rm /t/one
-D fs.trash.interval=10 -rm -r /user
-D fs.trash.interval=10 -rm -r -skipTrash /t/new
-ls -R /
-D fs.trash.interval=10 -rm -r .Trash/Current/t
`;

export function parseScript(variables: Readonly<Record<string, string>>) {
  return SCRIPT.trim()
    .split('\n')
    .map((line) => {
      const [command, input = ''] = line.split(' <');
      const spell = (word: string) => word.replaceAll('␣', ' ').replace(/\$\w+/g, (name) => variables[name]);
      return { line, args: command.split(' ').map(spell), input };
    });
}
