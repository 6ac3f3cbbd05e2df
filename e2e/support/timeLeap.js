// Loaded into a program with --import. At SIGUSR2, every timer that is running goes off, as if an hour had passed.
const running = new Map();
for (const name of ['setTimeout', 'setInterval']) {
  const real = globalThis[name];
  globalThis[name] = (run, ...rest) => {
    const timer = real(run, ...rest);
    running.set(timer, run);
    return timer;
  };
}

process.on('SIGUSR2', () => {
  for (const [timer, run] of [...running]) if (!timer._destroyed) run();
  setImmediate(() => console.error('An hour has passed.'));
});
