#include <vulkan/vulkan.h>
#include "scene.h"

void RecordShadowPass(VkCommandBuffer cmd, const Scene& scene, const ShadowAtlas& atlas)
{
    VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT};
    label.pLabelName = "shadows";
    vkCmdBeginDebugUtilsLabelEXT(cmd, &label);

    if (scene.shadowCasters.empty())
        return;

    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, atlas.depthPipeline);
    for (const Cascade& cascade : atlas.cascades)
    {
        vkCmdSetViewport(cmd, 0, 1, &cascade.viewport);
        for (const Mesh& mesh : scene.shadowCasters)
            vkCmdDrawIndexed(cmd, mesh.indexCount, 1, mesh.firstIndex, mesh.vertexOffset, 0);
    }

    vkCmdEndDebugUtilsLabelEXT(cmd);
}
