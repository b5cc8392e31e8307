<?xml version="1.0"?>
<!--
  Three departments share a cluster. Each number is a percentage of the queue above: what the queue is
  guaranteed, and how far it may grow while others are idle.

    Engineering 60, up to 100     Support 10, up to 50      Marketing 30, up to 80
      Dev 20                        Training 30               Sales 70
      QA  80                        Service  70               Ad    30
-->
<configuration>
  <!-- With Hadoop's default of 1, a lone user could never borrow beyond the queue's guarantee. -->
  <property>
    <name>yarn.scheduler.capacity.user-limit-factor</name>
    <value>100</value>
  </property>
  <!-- With Hadoop's default of 0.1, each queue of a small cluster runs one application at a time. -->
  <property>
    <name>yarn.scheduler.capacity.maximum-am-resource-percent</name>
    <value>0.5</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>Engineering,Support,Marketing</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.Engineering.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Engineering.maximum-capacity</name>
    <value>100</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Engineering.queues</name>
    <value>Dev,QA</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Engineering.Dev.capacity</name>
    <value>20</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Engineering.QA.capacity</name>
    <value>80</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.Support.capacity</name>
    <value>10</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Support.maximum-capacity</name>
    <value>50</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Support.queues</name>
    <value>Training,Service</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Support.Training.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Support.Service.capacity</name>
    <value>70</value>
  </property>

  <property>
    <name>yarn.scheduler.capacity.root.Marketing.capacity</name>
    <value>30</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Marketing.maximum-capacity</name>
    <value>80</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Marketing.queues</name>
    <value>Sales,Ad</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Marketing.Sales.capacity</name>
    <value>70</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.Marketing.Ad.capacity</name>
    <value>30</value>
  </property>
</configuration>
