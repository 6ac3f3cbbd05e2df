import { fileURLToPath } from 'node:url';

/** The built app. Every file of the built command line sits in its cli folder. */
export const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '..', import.meta.url));
