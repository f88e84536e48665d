"""Training messages, one to a line. They are model-written and model-labelled: nobody sent or received them."""

SPAM = """\
You have won a free holiday! Click the link to claim your prize
Claim your free prize now, before the offer ends
Urgent: your account is locked. Click the link to verify it
Win cash now! Text WIN to enter our free draw
You have been chosen for a £500 gift card. Claim it today
Final notice: your parcel is on hold. Pay the fee now
Cheap loans with no credit check. Apply now for instant cash
Congratulations! You have won a new phone. Call now
Your bank needs you to verify your account today
Earn £900 a week from home. Reply YES to start
Free ticket for every winner! Call now to claim
Limited offer: cheap watches at half price. Order now
Your tax refund is ready. Click the link to claim it
Urgent! Your password ends tonight. Click here to keep it
You are our lucky winner! Reply YES to claim your cash
Lose weight fast with our free trial. Order today
Double your money in a week. No risk, act now!
We could not deliver your parcel. Click here to pay the fee
Exclusive offer for you: a free holiday for two
Your account has a cash bonus waiting. Claim it now
Last chance to win a new car! Text WIN now
Hi, you have one new message. Click here to read it
Free free free! Get your free gift card today
Call now to claim the money you are owed
Your card is on hold. Verify your details at the link
Get a free phone when you order before midnight
Congratulations, your number has won our weekly draw
Make money fast from home. Click here to see how
Act now! This limited offer ends tonight
Dear customer, your refund is waiting. Send your bank details
You have been chosen to win a luxury holiday. Reply now
Best price on cheap pills. Free delivery on every order
Urgent: call this number or we will close your account
Your prize is waiting! Pay a small fee to claim it
Instant cash for you today. Apply at the link
Dear friend, I need your help to move my money"""

HAM = """\
Hi Mum, I will be home for dinner tonight
Are you free for lunch tomorrow?
Call me when you get home
The train is late, so I will see you at eight
Can you pick up some milk on the way home?
Thanks for dinner last night, it was lovely
I have your ticket, so meet me at the station
Mum says we are having lunch at one
We won the match! See you at the pub
Can we move the meeting to tomorrow morning?
I left my keys at work. Are you at home?
Happy birthday! Have a lovely day
Sorry I missed your call. I am on the bus now
Do you want to see a film tonight?
Here is the link to my notes from the meeting
I will call you after work
Dad is making dinner, so come before seven
How was your holiday? Send me some photos
Thanks, I have sent you the money for lunch
The kids are in bed. Call me if you are still up
Hi, can you send me the report before the meeting?
I am running late. Start without me
Shall we meet for coffee or tea tomorrow?
Your parcel came today. I left it in the kitchen
Good luck with the exam, I will be thinking of you
Is it my turn to walk the dog tonight?
Let me know when you are on the train
I think I left my phone in your car
See you tomorrow, and thanks for the book
Mum wants to know if you are coming on Sunday
Our team won a prize at the quiz last night
I am free after six if you want to talk
Can you help me with my homework after dinner?
We are at the park. Come and find us
Sorry, I have to work late tonight. Love you
Hi Dad, what time shall I pick you up?"""
