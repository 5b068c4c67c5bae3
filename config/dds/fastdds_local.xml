<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps the graph on this machine: loopback and shared memory are its only transports. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <!-- For a reader that falls behind. The kernel grants at most net.core.rmem_max. -->
      <receiveBufferSize>4000000</receiveBufferSize>
      <maxInitialPeersRange>40</maxInitialPeersRange>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <!-- Room for a stereo pair; the default would drop pieces of anything over 0.5 MB. -->
      <segment_size>6000000</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="courtside" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>loopback</transport_id>
        <transport_id>shared_memory</transport_id>
      </userTransports>
      <builtin>
        <!-- A node that starts or restarts may miss a greeting, and the next would take 3 s. -->
        <discovery_config>
          <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
          <initialAnnouncements>
            <count>20</count>
            <period><sec>0</sec><nanosec>200000000</nanosec></period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
