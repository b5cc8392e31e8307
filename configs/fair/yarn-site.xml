<?xml version="1.0" encoding="UTF-8"?>
<!-- The FairScheduler, with preemption: give this folder to minidoop up as its configuration folder. -->
<configuration>
  <property>
    <name>yarn.resourcemanager.scheduler.class</name>
    <value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value>
  </property>
  <property>
    <name>yarn.scheduler.fair.preemption</name>
    <value>true</value>
  </property>
</configuration>
