const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'max-len': ['error', 130] } },
  { files: ['src/**/*.js'], languageOptions: { globals: globals.browser } },
  // The browser tests run in Node.js, and pass some functions to the page.
  { files: ['**/*.cjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
