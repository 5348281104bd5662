<?xml version="1.0" encoding="UTF-8"?>
<agent>
  <connections>
    <connection name="invoices">queue:bus.db#invoices</connection>
  </connections>
  <share>
    <task name="invoices" interval="5s">
      <handler>Invoices.java</handler>
      <queue>invoices</queue>
      <to receipts="true"/>
      <config><count>3</count></config>
    </task>
  </share>
  <subscribe>
    <task name="billing">
      <handler>Billing.java</handler>
      <queue>invoices</queue>
      <config><currency>EUR</currency></config>
    </task>
  </subscribe>
</agent>
