#include <glad/gl.h>
#include "post_process.h"

void DrawBloom(const BloomChain& chain, const PostSettings& settings)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "bloom");

    glUseProgram(chain.downsample);
    for (const BloomLevel& level : chain.levels)
    {
        glBindFramebuffer(GL_FRAMEBUFFER, level.framebuffer);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    if (settings.lensDirt)
    {
        glUseProgram(chain.lensDirt);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glPopDebugGroup();
    }

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glPopDebugGroup();
}
