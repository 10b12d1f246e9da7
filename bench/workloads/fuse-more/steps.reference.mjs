export function run(readings) {
  let smooth = true;
  for (let i = 1; i < readings.length; i++) if (!(Math.abs(readings[i] - readings[i - 1]) <= 12)) smooth = false;
  return smooth;
}
