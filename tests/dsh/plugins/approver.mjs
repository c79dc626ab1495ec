// Stands in for the user: gives one answer to every request for approval, and prints the request.

export function apply(ctx, { answer }) {
  ctx.on('approval/request', async ({ toolName, reason }) => {
    console.warn(`asked about ${toolName}: ${reason}`)
    return answer
  })
}
