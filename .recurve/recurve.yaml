version: 1
# The tests of the JavaScript runners need what `npm install` puts there.
carry: [sense/internal/jstest/node_modules]
