<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deoptcheck" tests="6" failures="0" errors="0" time="2.217">
  <testsuite name="deoptcheck" tests="6" failures="0" errors="0" time="2.217" skipped="1">
    <testcase classname="stored" name="share(9007199254740993, 1)  optimized, around  hotspot-17.0.15" time="0.090"/>
    <testcase classname="stored" name="share(9007199254740993, 1)  optimized, inside  hotspot-17.0.15" time="0.012"/>
    <testcase classname="stored" name="share(9007199254740993, 1)  optimized, sweep  hotspot-17.0.15" time="0.012"/>
    <testcase classname="stored" name="share(1, -1)  optimized, trap  hotspot-17.0.15" time="0.088"/>
    <testcase classname="stored" name="share(1, 0)  optimized, inside  hotspot-17.0.15" time="0.081"/>
    <testcase classname="stored" name="share(4, 2)  optimized, inside  hotspot-17.0.15" time="0.203">
      <skipped message="known failure: the expectation is wrong"/>
    </testcase>
  </testsuite>
</testsuites>
