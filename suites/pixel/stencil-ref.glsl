#version 460
#extension GL_ARB_shader_stencil_export : require
void main() { gl_FragStencilRefARB = 40 + 3 * int(gl_FragCoord.x); }
