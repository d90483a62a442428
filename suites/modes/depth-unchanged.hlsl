[[vk::depth_unchanged]]
float main(float4 window : SV_Position) : SV_Depth { return window.z; }
