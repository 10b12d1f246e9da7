import { compareRealPackage } from './compare';
import { PACKAGES } from './packages';

const quick = Object.keys(PACKAGES).filter((name) => PACKAGES[name].quick);

test('marked does the same work with its calls specialised', () => {
  const { sites, differences } = compareRealPackage('marked', { marksCalls: true });
  expect(differences).toEqual([]);
  expect(sites.filter(({ pass, status }) => pass === 'specialize' && status === 'applied').length).toBeGreaterThan(50);
});

test.each(quick)('an optimised copy of %s does the same work', (name) => {
  const { sites, results, differences } = compareRealPackage(name);
  expect(differences).toEqual([]);
  expect(results).toBeGreaterThan(100);
  expect(sites.filter(({ status }) => status === 'applied').length).toBeGreaterThan(0);
});
