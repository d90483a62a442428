<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shaderproof" tests="5" skipped="1" failures="0" errors="0" time="0.306">
    <testsuite name="llvmpipe (LLVM 23.1.1, 256 bits) with hlslc" tests="5" skipped="1" errors="0" failures="0">
        <properties>
            <property name="device" value="llvmpipe (LLVM 23.1.1, 256 bits), driver llvmpipe 26.2.3, Vulkan 1.4.354"/>
            <property name="compiler" value="hlslc 0.1.0 (build a7c7677e)"/>
        </properties>
        <testcase name="picture.long" classname="shaderproof" time="0.035"/>
        <testcase name="picture.short" classname="shaderproof" time="0.036"/>
        <testcase name="ray" classname="shaderproof" time="0.269"/>
        <testcase name="squares" classname="shaderproof" time="0.021"/>
        <testcase name="wrong" classname="shaderproof" time="0.008">
            <skipped message="ExpectedFail: mismatch: squares: 1 of 5 elements differ (rule: exact)" type="ExpectedFail">mismatch: squares: 1 of 5 elements differ (rule: exact)
squares[3]: expected 50 (0x00000032), actual 49 (0x00000031)
The golden is wrong on purpose.
shaderproof run suites/wrong.yaml --case wrong</skipped>
        </testcase>
    </testsuite>
</testsuites>
