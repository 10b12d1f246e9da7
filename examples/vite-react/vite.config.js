import react from '@vitejs/plugin-react';
import residuum from 'residuum/vite';
import { defineConfig } from 'vite';

const policy = (scripts) => ({ headers: { 'Content-Security-Policy': `script-src ${scripts}; object-src 'none'` } });

export default defineConfig({
  plugins: [residuum(), react()],
  // Neither policy allows `eval`. In development, React's refresh adds an inline script and Vite's client a worker.
  server: policy("'self' 'unsafe-inline' blob:"),
  preview: policy("'self'"),
});
