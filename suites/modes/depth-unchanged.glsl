#version 460
layout(depth_unchanged) out float gl_FragDepth;
void main() { gl_FragDepth = gl_FragCoord.z; }
