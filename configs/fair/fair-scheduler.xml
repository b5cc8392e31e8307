<?xml version="1.0" encoding="UTF-8"?>
<allocations>
  <!-- Gets its minimum back in about 30 seconds, and never loses a container. -->
  <queue name="production">
    <weight>3</weight>
    <minResources>8192 mb, 4 vcores</minResources>
    <minSharePreemptionTimeout>15</minSharePreemptionTimeout>
    <allowPreemptionFrom>false</allowPreemptionFrom>
  </queue>

  <!-- Two jobs at a time, in order of arrival. -->
  <queue name="batch">
    <schedulingPolicy>fifo</schedulingPolicy>
    <maxRunningApps>2</maxRunningApps>
  </queue>

  <!-- Everybody else gets a queue of their own in here. -->
  <queue name="users" type="parent">
    <weight>2</weight>
    <maxChildResources>50%</maxChildResources>
  </queue>

  <userMaxAppsDefault>5</userMaxAppsDefault>
  <defaultFairSharePreemptionTimeout>60</defaultFairSharePreemptionTimeout>

  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
    <rule name="nestedUserQueue">
      <rule name="default" queue="users"/>
    </rule>
  </queuePlacementPolicy>
</allocations>
