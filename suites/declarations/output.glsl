#version 460
void main() { gl_FragDepth = 0.125 * gl_FragCoord.x + 0.25; }
