// Plugins are handed the same names, so the list lives beside their loader.
export * from './engines/plugins/public-api.js';
