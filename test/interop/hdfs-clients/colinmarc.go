// The common script (see hdfs-clients.test.ts) for colinmarc/hdfs, which finds the cluster by HADOOP_CONF_DIR.
package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"

	"github.com/colinmarc/hdfs/v2"
)

const cut = 1_100_003

func main() {
	root := os.Args[1]
	client := must(hdfs.New(""))

	content := must(client.ReadFile("/given/content"))
	check(client.MkdirAll(root+"/names", 0o755))
	write(must(client.Create(root+"/draft")), content[:cut])
	write(must(client.Append(root+"/draft")), content[cut:])
	check(client.Rename(root+"/draft", root+"/copy"))
	check(client.Chmod(root+"/copy", 0o600))

	for _, entry := range must(client.ReadDir("/given/names")) {
		text := must(client.ReadFile("/given/names/" + entry.Name()))
		write(must(client.Create(root+"/names/"+entry.Name())), text)
	}

	check(client.CreateEmptyFile(root + "/doomed"))
	check(client.Remove(root + "/doomed"))
	_, err := client.Stat(root + "/doomed")

	reader := must(client.Open(root + "/copy"))
	middle := make([]byte, 8)
	must(reader.ReadAt(middle, cut-4))
	check(client.SetXAttr(root+"/copy", "user.origin", "go"))

	check(json.NewEncoder(os.Stdout).Encode(map[string]any{
		"middle":   hex.EncodeToString(middle),
		"missing":  errors.Is(err, os.ErrNotExist),
		"files":    must(client.GetContentSummary(root)).FileCount(),
		"checksum": hex.EncodeToString(must(reader.Checksum())),
		"xattrs":   must(client.ListXAttrs(root + "/copy")),
	}))
}

func write(writer *hdfs.FileWriter, data []byte) {
	must(writer.Write(data))
	// The library leaves it to its caller to ask again while the NameNode waits for the DataNodes' reports.
	err := writer.Close()
	for hdfs.IsErrReplicating(err) {
		err = writer.Close()
	}
	check(err)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
