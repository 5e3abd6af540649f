<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.batchscope.Batchscope</id>
  <name>Batchscope</name>
  <summary>Watch Kubernetes batch and GPU clusters</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Batchscope says why a job waits and when it will start, why one failed, and what a drain or a change
      of quota would do. It shows real node and GPU load, which Kueue integrations are enabled and used,
      and who used the GPUs, for one cluster or a fleet.
    </p>
    <p>It installs nothing in a cluster, changes no object there, and keeps credentials in the keychain.</p>
  </description>
  <launchable type="desktop-id">batchscope.desktop</launchable>
  <provides>
    <binary>batchscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
