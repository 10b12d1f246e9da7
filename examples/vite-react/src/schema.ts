export const signUpSchema = {
  name: { label: 'Name', minLength: 2 },
  email: { label: 'Email', minLength: 3, contains: '@' },
} as const;
