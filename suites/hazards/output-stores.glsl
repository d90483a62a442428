#version 460
void main() { gl_FragDepth = 0.125 * ceil(gl_FragCoord.x); }
