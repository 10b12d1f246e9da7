export function run(samples) {
  let sum = 0;
  for (let i = 0; i < samples.length; i++) sum += samples[i];
  const mean = sum / samples.length;
  let squares = 0;
  for (let i = 0; i < samples.length; i++) {
    const deviation = samples[i] - mean;
    squares += deviation * deviation;
  }
  return squares / samples.length;
}
