"""Runs an application through yarn-api-client, which finds the cluster in HADOOP_CONF_DIR, and prints what it saw."""
import json
import time

from yarn_api_client import ResourceManager
from yarn_api_client.errors import APIError
from yarn_api_client.hadoop_conf import get_resource_manager_endpoint

rm = ResourceManager([get_resource_manager_endpoint()])
app = rm.cluster_new_application().data["application-id"]
rm.cluster_submit_application({
    "application-id": app,
    "application-name": "from Python",
    "application-type": "PYTHON",
    "am-container-spec": {"commands": {"command": "sleep 600"}},
    "resource": {"memory": 1024, "vCores": 1},
})
while rm.cluster_application(app).data["app"]["runningContainers"] < 1:
    time.sleep(0.05)

[attempt] = rm.cluster_application_attempts(app).data["appAttempts"]["appAttempt"]
[container] = rm.cluster_application_attempt_containers(app, attempt["appAttemptId"]).data["container"]
rm.cluster_change_application_queue(app, "batch")
rm.cluster_change_application_priority(app, 4)
batch = rm.cluster_scheduler_queue("batch")
seen = {
    "state": rm.cluster_information().data["clusterInfo"]["state"],
    "activeNodes": rm.cluster_metrics().data["clusterMetrics"]["activeNodes"],
    "nodeState": rm.cluster_node(container["nodeId"]).data["node"]["state"],
    "names": [each["name"] for each in rm.cluster_applications(application_types=["PYTHON"]).data["apps"]["app"]],
    "statistics": rm.cluster_application_statistics(["ACCEPTED"], ["PYTHON"]).data["appStatInfo"]["statItem"],
    "queue": rm.cluster_get_application_queue(app).data["queue"],
    "priority": rm.cluster_get_application_priority(app).data["priority"],
    "batchCapacity": rm.cluster_queue_partition(batch, "")["capacity"],
    "killed": rm.cluster_application_kill(app).data["state"],
}
try:
    rm.cluster_application("application_1_1")
except APIError as error:
    seen["missing"] = "404" in str(error)
print(json.dumps(seen))
