export function run(requests) {
  let slowest = 0;
  for (let i = 0; i < requests.length; i++) {
    const request = requests[i];
    if (!(request.status < 400)) continue;
    const { start, end } = request;
    slowest = Math.max(slowest, end - start);
  }
  return slowest;
}
